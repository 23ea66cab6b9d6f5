# A GitLab job that checks your stubs on every commit. Copy it into .gitlab-ci.yml, set the CI/CD variable
# TRAMPCHECK_REPOSITORY to trampcheck's git URL, and edit the two lines of `script`.
trampcheck:
  image: debian:12
  before_script:
    - apt-get -qq update
    - apt-get -qq install -y --no-install-recommends ca-certificates git make
    - git clone --depth 1 "${TRAMPCHECK_REPOSITORY:?set this variable}" /opt/trampcheck
    - sh /opt/trampcheck/ci/packages.sh install build run
    - make -C /opt/trampcheck -j"$(nproc)" install
  script:
    - make stubs.elf
    - trampcheck check stubs.elf --symbol resolve --oracle abi/resolver --bind helper=fixup
      --html trampcheck.html --json trampcheck.json --junit trampcheck.xml
  artifacts:
    when: always
    expose_as: trampcheck report
    paths: [trampcheck.html, trampcheck.json]
    reports:
      junit: trampcheck.xml

# A GitHub Actions workflow that checks your stubs on every commit. Copy it to .github/workflows/trampcheck.yml, set
# the repository variable TRAMPCHECK_REPOSITORY to trampcheck's git URL, and edit the two steps marked EDIT.
name: trampcheck
on: [push, pull_request]
permissions:
  contents: read

jobs:
  trampolines:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - name: Install trampcheck
        env:
          REPOSITORY: ${{ vars.TRAMPCHECK_REPOSITORY }}
        run: |
          apt-get -qq update
          apt-get -qq install -y --no-install-recommends ca-certificates git make
          git clone --depth 1 "${REPOSITORY:?set the variable TRAMPCHECK_REPOSITORY}" /opt/trampcheck
          sh /opt/trampcheck/ci/packages.sh install build run
          make -C /opt/trampcheck -j"$(nproc)" install
      - uses: actions/checkout@v4
      - name: Build the stubs # EDIT
        run: make stubs.elf
      - name: Check them # EDIT
        run: >-
          trampcheck check stubs.elf --symbol resolve --oracle abi/resolver --bind helper=fixup
          --html trampcheck.html --json trampcheck.json --markdown "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: trampcheck
          path: |
            trampcheck.html
            trampcheck.json

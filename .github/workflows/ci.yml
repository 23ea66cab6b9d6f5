# The project's own checks, each on a fresh Debian 12.
name: ci
on: [push, pull_request]
permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # The tests that capture a core attach gdb, and those of killed workers need orphans reaped.
      options: --init --cap-add SYS_PTRACE
    strategy:
      fail-fast: false
      matrix:
        command:
          - .ci/run
          - make test-real
          - make test-browser
          - make test-hotspot
          - make test-mutants
          - make test-install
          - make test-threads
          - make test-compilers
    steps:
      - run: apt-get -qq update && apt-get -qq install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: ${{ matrix.command }}

  report:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get -qq update && apt-get -qq install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
      - run: make report
      - run: build/trampcheck report build/report.json --markdown "$GITHUB_STEP_SUMMARY"
        if: ${{ !cancelled() }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: conformance-report
          path: build/report.html

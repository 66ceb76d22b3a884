name: test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: sudo apt-get update && sudo apt-get install -y bubblewrap fonts-noto-cjk
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0 # for bubblewrap
      - run: bash .ci/run # lints, then runs `python3 run.py test`

# Gates a repository's RTL on hwsim. Copy this file to .github/workflows/, commit the package
# that `make dist` built to tools/, and change the paths in the two checks to yours.
name: Verify RTL

on: [push, pull_request]

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4

      - name: Install hwsim and Verilator
        run: sudo apt-get update && sudo apt-get install -y ./tools/hwsim_*_amd64.deb

      - name: Reuse the builds of earlier runs
        uses: actions/cache@v4
        with:
          path: ~/.cache/hwsim
          key: hwsim-${{ github.sha }}
          restore-keys: hwsim-

      - name: Check our copy of hwsim's RTL against the shipped vectors
        run: hwsim verify --vectors --rtl rtl --junit hwsim-out/vectors.xml

      - name: Check a design of our own with fresh stimulus
        run: hwsim verify examples/designs/arbiter.toml --dut examples/designs/my_arbiter.toml --seeds 10 --junit hwsim-out/arbiter.xml

      - name: Save the reports, and the waveforms of failures
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: hwsim-out
          path: hwsim-out

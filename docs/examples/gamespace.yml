# Save as .github/workflows/gamespace.yml, and set GAMESPACE to the git URL that you install from.
name: Map fairness

on:
  pull_request:
  push:
    branches: [main] # fills the cache that pull requests start from

permissions:
  contents: read

env:
  GAMESPACE: git+https://github.com/OWNER/gamespace@COMMIT
  NUMBA_CPU_NAME: generic # runners' processors differ, and kernels are cached for each

defaults:
  run:
    shell: bash

jobs:
  maps:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2 # a pull request is checked out as a merge, whose first parent is its base
          lfs: true

      - name: Fetch the base's large files
        run: git lfs fetch origin "$(git rev-parse HEAD^1)"

      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"

      - name: Install gamespace
        id: install
        # The cache holds only at the same path, and with a numba that keys it on files' content.
        run: |
          python -m venv "$RUNNER_TEMP/gamespace"
          "$RUNNER_TEMP/gamespace/bin/pip" install "$GAMESPACE" "numba>=0.68"
          echo "$RUNNER_TEMP/gamespace/bin" >> "$GITHUB_PATH"
          echo "NUMBA_CACHE_DIR=$RUNNER_TEMP/kernels" >> "$GITHUB_ENV"
          versions=$("$RUNNER_TEMP/gamespace/bin/pip" freeze | grep -E '^(gamespace|numba|llvmlite)')
          stamp=$(echo "$versions $(python --version)" | sha256sum | cut -c 1-16)
          echo "key=gamespace-$RUNNER_OS-$RUNNER_ARCH-$stamp" >> "$GITHUB_OUTPUT"

      - name: Restore the compiled kernels
        uses: actions/cache/restore@v5
        with:
          path: ${{ runner.temp }}/kernels
          key: ${{ steps.install.outputs.key }}
          restore-keys: ${{ steps.install.outputs.key }}-

      - name: Compare each map with the base
        run: |
          mapfile -d '' maps < <(git ls-files -z ':(glob)**/gamespace.toml')
          gamespace diff --since HEAD^1 --format markdown -- "${maps[@]}" \
            >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || true
          gamespace diff --since HEAD^1 --format github -- "${maps[@]}"

      # Also after a failure, and under a new key, since a new map may need further kernels.
      - name: Save the compiled kernels
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        uses: actions/cache/save@v5
        with:
          path: ${{ runner.temp }}/kernels
          key: ${{ steps.install.outputs.key }}-${{ github.run_id }}-${{ github.run_attempt }}

name: gamespace
description: Fails a change that makes a map less fair, and says why on the map's own lines.

inputs:
  maps:
    description: The maps to compare, one on each line. By default, all in the repository.
    default: ""
  since:
    description: The commit to compare with. By default, a pull request's base or the start of a push.
    default: ""
  options:
    description: Further options for gamespace diff, such as --plugin checks/ours.py.
    default: ""

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      id: python
      with:
        python-version: "3.13"
        update-environment: false

    - name: Install gamespace
      id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # The cache holds only at the same path, and with a numba that keys it on files' content.
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/gamespace"
        pip="$RUNNER_TEMP/gamespace/bin/pip"
        "$pip" install --quiet "$GITHUB_ACTION_PATH" "numba>=0.68"
        versions=$("$pip" list --format freeze | grep -E '^(gamespace|numba|llvmlite)=')
        stamp=$(echo "$versions $("$PYTHON" --version)" | git hash-object --stdin | cut -c 1-16)
        echo "key=gamespace-$RUNNER_OS-$RUNNER_ARCH-$stamp" >> "$GITHUB_OUTPUT"

    - name: Restore the compiled kernels
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/kernels
        key: ${{ steps.install.outputs.key }}
        restore-keys: ${{ steps.install.outputs.key }}-

    - name: Compare each map with the base
      shell: bash
      env:
        MAPS: ${{ inputs.maps }}
        SINCE: ${{ inputs.since }}
        OPTIONS: ${{ inputs.options }}
        PUSHED_FROM: ${{ github.event_name == 'push' && github.event.before || '' }}
        NUMBA_CACHE_DIR: ${{ runner.temp }}/kernels
        NUMBA_CPU_NAME: generic # runners' processors differ, and kernels are cached for each
      run: PATH="$RUNNER_TEMP/gamespace/bin:$PATH" bash "$GITHUB_ACTION_PATH/action/compare.sh"

    # Also after a failure, and under a new key, since a new map may need further kernels.
    - name: Save the compiled kernels
      if: ${{ !cancelled() && steps.install.outcome == 'success' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/kernels
        key: ${{ steps.install.outputs.key }}-${{ github.run_id }}-${{ github.run_attempt }}

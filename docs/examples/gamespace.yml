# Save as .github/workflows/gamespace.yml. Put in the repository and commit of gamespace that you use.
name: Map fairness

on:
  pull_request:
  push:
    branches: [main] # fills the cache that pull requests start from

permissions:
  contents: read

jobs:
  maps:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          lfs: true
          submodules: recursive
      - uses: OWNER/gamespace@COMMIT

# An edit to an image or a scene changes a map too, so the hooks take maps as `args`, and not the
# names of the changed files. They always run, since pre-commit does not count a deleted file.
- id: gamespace-diff
  name: maps are no less fair than at the last commit
  entry: gamespace diff --since HEAD
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"

- id: gamespace-check
  name: maps are fair
  entry: gamespace check
  args: ["."]
  language: python
  pass_filenames: false
  always_run: true

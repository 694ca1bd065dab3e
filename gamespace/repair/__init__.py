"""Works out the changes to a map that mend the causes of its failing checks.

`search.suggest` is the way in. It takes proposals from `remedies`, which computes them from a
cause's findings, and keeps those that `trials` verifies. A proposal is a list of `step.Step`.
`counterparts` proposes what restores a symmetry, and `nodes`, `walls` and `ways` make the steps.
"""

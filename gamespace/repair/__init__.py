"""Works out the changes to a map that mend the causes of its failing checks.

`search.suggest` is the way in. For each cause it takes proposals in the order that `proposals`
gives them, and keeps those that `trials` verifies. A proposal is a list of `step.Step`.

Proposals come from three places:

    undoing     takes back an edit that was made since one of the map's earlier `versions`
    symmetry    puts an odd node or wall back to its counterpart's image
    remedies    computes a change from the size and place of a finding

`nodes` and `walls` make the steps, with what `survey`, `rooms` and `tiles` find in the level.
`ways` chooses the walls that change a walk's length, and `cover` those that hide a base. `blocks`
makes the shapes that are tried in a 3D level.
"""

"""Why a check fails: which node or wall is to blame, and the findings and advice that say so."""

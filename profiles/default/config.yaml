cores: all
rerun-incomplete: true
# The workflow takes a lock of its own, which the system lifts when a run is killed.
nolock: true
scheduler: greedy

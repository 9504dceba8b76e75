#!/usr/bin/env bash
# Splits a run into shards with a Slurm job array, and merges their reports:
#   examples/slurm.sh 100 verify --seed 7 --cases 1000000000
# Run it in a folder that every node sees. Set SBATCH_PARTITION and the like as usual, and
# CPUS_PER_TASK for the threads of each shard.
set -euo pipefail
twindeck=${TWINDECK:-twindeck}

if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then
    exec "$twindeck" "$2" --shard "$SLURM_ARRAY_TASK_ID/$1" --jobs "${SLURM_CPUS_PER_TASK:-1}" --json "${@:3}"
fi

reports=$(mktemp -d shards.XXXXXX)
# A shard that finds something exits 1. The merge gives the verdict, and names a lost shard.
sbatch --wait --array "1-$1" --cpus-per-task "${CPUS_PER_TASK:-1}" \
    --output "$reports/%a.json" --error "$reports/%a.log" "$0" "$@" >&2 || true
"$twindeck" merge "$reports"/*.json

# shellcheck shell=bash
# The CPU seconds in which examples/bots/train.py learns to win 80% of its episodes on 3m, its server's included.
# shellcheck source=scripts/python.sh
source scripts/python.sh
install_conda_packages build/learning "${learning_packages[@]}"

goal=0.8
[[ -z ${QUICK:-} ]] || goal=0.001
for seed in 1 2 3; do
    curve=$(MUSTER=build/muster PYTHONPATH=api/clients/python/src build/learning/bin/python examples/bots/train.py \
        --seed "$seed" --goal "$goal")
    report "seed $seed" "$(tail -n 1 <<<"$curve" | cut -d, -f1)" "goal: at most 300"
done

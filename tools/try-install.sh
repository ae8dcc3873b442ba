#!/usr/bin/env bash
# Install dicespec as its users do, from a wheel and from a git URL, and run it outside the checkout.
set -euo pipefail

checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"${PYTHON:-python3}" -m venv "$scratch/env"
cd "$scratch"
export PATH="$scratch/env/bin:$PATH" PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1

pip wheel --no-deps --wheel-dir wheels "$checkout"
pip install wheels/dicespec-*.whl
dicespec vectors vectors  # They are made from the spec and the cases, which a wheel must hold.
diff --recursive vectors "$checkout/spec/vectors"

pip uninstall --yes dicespec
pip install "git+file://$checkout"
dicespec clause vegas.payout.ties

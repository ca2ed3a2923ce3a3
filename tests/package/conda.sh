# shellcheck shell=bash disable=SC2154
# The conda package.
"$root/scripts/setup" conda
conda=$(command -v micromamba || command -v mamba || command -v conda)

step "the conda recipe"
quietly "$root/build/toolchains/conda/bin/rattler-build" build --recipe "$root/conda/recipe.yaml" \
  --channel conda-forge --output-dir channel
quietly "$conda" create -y -p "$work/env" --override-channels -c "file://$work/channel" -c conda-forge gofr
check_package env

#!/usr/bin/env bash
# Makes gmx.dat, gmx-shells.dat and mdanalysis.dat: what other programs compute from the sample.
set -euo pipefail
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cp md.gro md.xtc "$work"

rdf() { gmx rdf -s md.gro -f md.xtc -bin 0.01 -rmax 1 -xvg none -o "$work/$1.xvg" "${@:2}"; }
rdf ions -ref 'resname NA' -sel 'name OW' 'resname CL'
rdf water -ref 'name OW' -sel 'name OW'
rdf centres -ref 'resname CL' -sel 'whole_res_com of resname SOL'
{
  echo '# r (nm), then g: NA-OW, NA-CL; r, g: OW-OW; r, g: CL-water centres'
  paste "$work"/{ions,water,centres}.xvg
} > gmx.dat

shells=()
for ion in {493..501}; do shells+=("name OW and within 0.3125 of resnr $ion"); done
gmx select -s md.gro -f md.xtc -xvg none -os "$work/shells.xvg" -select "${shells[@]}"
{
  echo '# The time (ps), and the water oxygens within 0.3125 nm of each sodium ion'
  tr -s ' ' < "$work/shells.xvg"
} > gmx-shells.dat

python3 inter_rdf.py "$work/md.gro" "$work/md.xtc" > mdanalysis.dat

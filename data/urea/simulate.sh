#!/usr/bin/env bash
# Makes urea.gro and urea.xtc with GROMACS, and gmx.dat with gmx select.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

cat >one.gro <<END
urea
8
    1URE      C    1   0.000   0.000   0.000
    1URE      O    2   0.000   0.123   0.000
    1URE     N1    3   0.115  -0.068   0.000
    1URE    H11    4   0.202  -0.017   0.000
    1URE    H12    5   0.117  -0.169   0.000
    1URE     N2    6  -0.115  -0.068   0.000
    1URE    H21    7  -0.202  -0.017   0.000
    1URE    H22    8  -0.117  -0.169   0.000
1 1 1
END
gmx trjconv -f "$here/../peptide/peptide.xtc" -s "$here/../peptide/peptide.gro" -dump 21 -o all.gro <<<0
gmx select -s all.gro -select 'resname PHE' -on pair.ndx
gmx editconf -f all.gro -n pair.ndx -o pair.gro
gmx pdb2gmx -f pair.gro -ff amber99sb -water spce -ignh -o built.gro
# The force field's own file for urea lists no angles.
printf '%s\n' '#include "amber99sb.ff/urea.itp"' '[ angles ]' '2 1 3' '2 1 6' '3 1 6' \
  '1 3 4' '1 3 5' '4 3 5' '1 6 7' '1 6 8' '7 6 8' >mended.itp
sed -i 's|^#include "amber99sb.ff/spce.itp"|#include "mended.itp"\n&|' topol.top
gmx editconf -f built.gro -bt dodecahedron -box 3 -c -o boxed.gro
gmx insert-molecules -f boxed.gro -ci one.gro -nmol 45 -seed 1 -o mixed.gro
echo 'URE 45' >>topol.top
gmx solvate -cp mixed.gro -cs spc216.gro -p topol.top -o wet.gro
sed "s/200/2000/" "$here/../salt-water/minimise.mdp" >minimise.mdp
gmx grompp -f minimise.mdp -c wet.gro -o minimise.tpr
gmx mdrun -nt 1 -deffnm minimise
sed -E 's/^(nsteps *=).*/\1 110000/; s/^(nstxout-compressed *=).*/\1 1000/' "$here/../salt-water/md.mdp" >md.mdp
echo "constraints = h-bonds" >>md.mdp
gmx grompp -f md.mdp -c minimise.gro -o md.tpr
gmx mdrun -nt 1 -deffnm md
gmx select -s md.tpr -select 'not name HW1 HW2' -on kept.ndx
gmx trjconv -f md.xtc -s md.tpr -n kept.ndx -b 22 -o "$here/urea.xtc" -nobackup
gmx trjconv -f md.xtc -s md.tpr -n kept.ndx -dump 22 -o "$here/urea.gro" -nobackup

near='within 0.6 of (group Protein and not name "H*")'
gmx select -s md.tpr -f md.xtc -b 22 -selrpos atom -xvg none -os n.xvg \
  -select "name OW and $near" "res_com of resname URE and res_com $near"
{
  echo '# t (ps), and the water oxygens and the centres of urea within 6 Å of the heavy atoms of the peptide'
  cat n.xvg
} >"$here/gmx.dat"

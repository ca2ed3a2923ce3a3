#!/usr/bin/env bash
# Makes peptide.gro and peptide.xtc with RDKit and GROMACS, and gmx.dat with gmx rdf.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

python3 -c 'from rdkit.Chem import AllChem as c
m = c.AddHs(c.MolFromSequence("KLVFFAE"))
c.EmbedMolecule(m, randomSeed=1)
c.MMFFOptimizeMolecule(m)
c.MolToPDBFile(c.RemoveHs(m), "start.pdb", flavor=2)'
gmx pdb2gmx -f start.pdb -ff oplsaa -water spce -ignh -o built.gro
gmx editconf -f built.gro -bt dodecahedron -box 3.8 -c -o boxed.gro
gmx solvate -cp boxed.gro -cs spc216.gro -p topol.top -o wet.gro
gmx grompp -f "$here/../salt-water/minimise.mdp" -c wet.gro -o minimise.tpr
gmx mdrun -nt 1 -deffnm minimise
gmx grompp -f "$here/../salt-water/md.mdp" -c minimise.gro -o md.tpr
gmx mdrun -nt 1 -deffnm md
gmx select -s md.tpr -select 'not name HW1 HW2' -on kept.ndx
gmx trjconv -f md.xtc -s md.tpr -n kept.ndx -b 21 -o "$here/peptide.xtc" -nobackup
gmx trjconv -f md.xtc -s md.tpr -n kept.ndx -dump 21 -o "$here/peptide.gro" -nobackup

gmx rdf -s md.tpr -f md.xtc -b 21 -surf mol -ref 'group Protein and not name "H*"' -sel 'name OW' \
  -bin 0.01 -rmax 1 -xvg none -cn n.xvg
{
  echo '# r (nm), and the water oxygens within r of the heavy atoms of the peptide'
  cat n.xvg
} >"$here/gmx.dat"

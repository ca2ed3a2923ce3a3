#!/usr/bin/env bash
# Makes bilayer.gro and bilayer.xtc with LAMMPS and MDAnalysis, and gmx.dat with gmx rdf.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

# Two leaflets of 14 by 14 lipids, each a head and two tail beads.
awk 'BEGIN {
  print "bilayer\n\n1176 atoms\n1176 bonds\n2 atom types\n2 bond types\n"
  print "0 15.4 xlo xhi\n0 15.4 ylo yhi\n0 12 zlo zhi\n\nAtoms\n"
  for (m = 0; m < 392; m++) for (k = 0; k < 3; k++)
    print 3 * m + k + 1, m + 1, k ? 2 : 1, 1.1 * (m % 14), 1.1 * (int(m / 14) % 14), 6 + (m < 196 ? 1 : -1) * (2.5 - k)
  print "\nBonds\n"
  for (a = 1; a < 1176; a += 3) print a, 1, a, a + 1 "\n" a + 1, 1, a + 1, a + 2 "\n" a + 2, 2, a, a + 2
}' >bilayer.data
lmp -in "$here/bilayer.in" -log none -screen none

python3 -c 'import sys, MDAnalysis as m
u = m.Universe("bilayer.data", "bilayer.dump", format="LAMMPSDUMP", atom_style="id resid type x y z", in_memory=True)
u.add_TopologyAttr("names", ["HEAD", "T1", "T2"] * 392)
u.add_TopologyAttr("resnames", ["LIP"] * 392)
u.trajectory.coordinate_array *= 7.3
u.trajectory.dimensions_array[:, :3] *= 7.3
u.trajectory[0]
u.atoms.write(sys.argv[1] + "/bilayer.gro")
u.atoms.write(sys.argv[1] + "/bilayer.xtc", frames="all")' "$here"

gmx rdf -s "$here/bilayer.gro" -f "$here/bilayer.xtc" -xy -ref 'name HEAD and resnr 1 to 196' \
  -sel 'name HEAD and resnr 1 to 196' -bin 0.1 -rmax 4 -xvg none -o g.xvg
{
  echo '# r (nm), and the lateral g of the head groups of lipids 1 to 196'
  cat g.xvg
} >"$here/gmx.dat"

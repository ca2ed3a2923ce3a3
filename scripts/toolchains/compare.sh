# shellcheck shell=bash
# What scripts/compare and scripts/profile draw with. Debian's package serves only Debian's Python.
if ! python3 -c 'import matplotlib' 2>/dev/null; then
  python=$(command -v python3 || echo /usr/bin/python3)
  if [[ $python =~ ^(/usr)?/bin/ ]]; then
    install_packages python3 python3-matplotlib
  else
    echo "setup: installing matplotlib for $python" >&2
    python3 -m pip install --quiet matplotlib >&2 ||
      { echo "setup: that failed. Install matplotlib in the way that this Python wants." >&2 && exit 1; }
  fi
fi

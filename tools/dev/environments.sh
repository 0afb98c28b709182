# Environments

micromamba_version=2.3.3-0

# Prints the path of a conda installer, fetching micromamba if there is none.
installer() {
  local tool
  for tool in micromamba mamba conda "$envs/micromamba"; do
    type -P "$tool" && return
  done
  local url=https://github.com/mamba-org/micromamba-releases/releases/download
  url+=/$micromamba_version/micromamba-linux-64
  local partial=$envs/micromamba.partial
  say "no micromamba, mamba or conda on PATH; downloading $url"
  if type -P curl >/dev/null; then
    curl -fsSL --connect-timeout 20 -o "$partial" "$url"
  else
    wget -q -T 20 -O "$partial" "$url"
  fi || {
    rm -f "$partial"
    die "could not download micromamba (that takes curl or wget, and a route to github.com)." \
      "Put micromamba, mamba or conda on PATH and try again: https://mamba.readthedocs.io"
  }
  chmod +x "$partial"
  mv "$partial" "$envs/micromamba"
  echo "$envs/micromamba"
}

# ensure_env NAME FILE: makes .env/NAME from FILE. An environment holds absolute paths, so it is
# made again when the checkout has moved, as it is when FILE has changed.
ensure_env() (
  prefix=$envs/$1 file=$root/$2
  wanted=$(echo "$prefix" && cat "$file")
  current() { [[ -f $prefix/.made-from && $(<"$prefix/.made-from") == "$wanted" ]]; }
  current && exit
  [[ $(uname -sm) == "Linux x86_64" ]] ||
    die "the pinned environment is for Linux on x86-64; elsewhere, use CMake" \
      "(docs/getting-started/installing.md)"
  lock "$prefix"
  current && exit
  tool=$(installer) || exit
  say "creating .env/$1 from $2"
  rm -rf "$prefix"
  # The packages are named one by one, as the three installers each read such a file differently.
  mapfile -t packages < <(sed -n '/^dependencies:/,$s/^ *- //p' "$file")
  quietly "$tool" create --yes --override-channels --channel conda-forge --prefix "$prefix" \
    "${packages[@]}" ||
    die "could not create .env/$1; it needs a route to conda-forge"
  echo "$wanted" >"$prefix/.made-from"
)

# ensure_pip_env NAME: makes .env/NAME, which adds environments/NAME.txt to the main environment's Python.
ensure_pip_env() (
  prefix=$envs/$1 file=$root/environments/$1.txt
  wanted=$(cat "$HALYARD_ENV/.made-from" "$file")
  lock "$prefix"
  [[ -f $prefix/.made-from && $(<"$prefix/.made-from") == "$wanted" ]] && exit
  say "creating .env/$1 from environments/$1.txt"
  quietly python -m venv --clear --system-site-packages --without-pip "$prefix" ||
    die "could not create .env/$1"
  mapfile -t options < <(sed -n 's/^# pip: //p' "$file")
  quietly "$prefix/bin/python" -m pip install --no-compile --only-binary :all: "${options[@]}" \
    -r "$file" ||
    die "could not create .env/$1; it needs a route to PyPI"
  echo "$wanted" >"$prefix/.made-from"
)

# Prints the path of a cargo that can build naga: the one on PATH, or failing that conda-forge's.
find_cargo() {
  local least found
  least=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/src/compiler/wgsl/naga/Cargo.toml")
  found=$(cargo --version 2>/dev/null | cut -d' ' -f2) || found=0
  if printf '%s\n' "$least" "$found" | sort --check=quiet --version-sort; then
    type -P cargo
  else
    ensure_env rust environments/rust.yml && echo "$envs/rust/bin/cargo"
  fi
}

# Whether the arguments, or a job file among them, name a WGSL file.
mentions_wgsl() {
  local argument
  for argument; do
    [[ $argument == *.wgsl ]] && return
    [[ $argument == *.json && -f $argument ]] && grep -q '\.wgsl"' -- "$argument" && return
  done
  return 1
}

activate() {
  ensure_env main environment.yml
  export HALYARD_ENV=$envs/main
  export PATH=$build_dir/bin:$HALYARD_ENV/bin:$envs/cuda/bin:$PATH
  PATH+=:$envs/slang/lib/python3.12/site-packages/slangtorch/bin
  export PYTHONPATH=$build_dir/python${PYTHONPATH:+:$PYTHONPATH}
  export CCACHE_DIR=${CCACHE_DIR:-$envs/ccache} CCACHE_BASEDIR=$root
  # Lavapipe is added to the system's drivers, so a real GPU is still found, and preferred.
  local lavapipe=$HALYARD_ENV/share/vulkan/icd.d/lvp_icd.x86_64.json
  local layers=$HALYARD_ENV/share/vulkan/explicit_layer.d
  export VK_ADD_DRIVER_FILES=${VK_ADD_DRIVER_FILES:+$VK_ADD_DRIVER_FILES:}$lavapipe
  export VK_ADD_LAYER_PATH=$layers${VK_ADD_LAYER_PATH:+:$VK_ADD_LAYER_PATH}
}

## NAME...: make the named environments/ now, and not when a command first needs them
cmd_fetch() {
  for name; do
    if [[ -f $root/environments/$name.txt ]]; then
      ensure_pip_env "$name"
    else
      [[ -f $root/environments/$name.yml ]] || die "there is no environments/$name.yml or .txt"
      ensure_env "$name" "environments/$name.yml"
    fi
  done
}

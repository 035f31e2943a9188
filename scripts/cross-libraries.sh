# Builds the libraries that Tare links into `libraries`, with `toolchain`. Needs cross.sh.
# shellcheck shell=bash

# fetch_sources PACKAGE... unpacks each into the current folder, from this machine's own mirror.
fetch_sources() {
  local package apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$PWD/parts"
    -o "Dir::State::lists=$PWD/lists" -o "Dir::Cache=$PWD/cache" -o "APT::Sandbox::User=$(id -un)")
  mkdir -p parts lists/partial
  # shellcheck disable=SC2016
  apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' \
    'Release: bookworm' 'Component: main' | sort -u >parts/sources.list
  "${apt[@]}" update
  for package in "$@"; do
    "${apt[@]}" source --download-only "$package"
    dpkg-source -q --no-check -x "$package"_*.dsc "$package"
    cp "$package/debian/copyright" "$libraries/notices/$package"
  done
}

# build_library FOLDER [CMAKE_OPTION...]
build_library() {
  cmake -S "$1" -B "$1/built" -G Ninja -Wno-dev --log-level=ERROR --toolchain "$toolchain" \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_C{,XX}_FLAGS_RELEASE="-O2 -DNDEBUG" -DBUILD_SHARED_LIBS=OFF \
    -DCMAKE_{INSTALL_PREFIX,PREFIX_PATH}="$libraries" -DCMAKE_INSTALL_LIBDIR=lib "${@:2}"
  cmake --build "$1/built" --parallel "$jobs" --target install
}

# describe_library NAME LINKER_FLAGS is for one that tells pkg-config nothing itself.
describe_library() {
  printf '%s\n' "Name: $1" "Description: $1" 'Version: 0' "Cflags: -I$libraries/include" \
    "Libs: -L$libraries/lib $2" >"$libraries/lib/pkgconfig/$1.pc"
}

# build_libraries windows|web
build_libraries() {
  local package zlib=-DZLIB_LIBRARY=$libraries/lib/libz.a
  rm -rf "$libraries"
  mkdir -p "$libraries"/{sources,notices,lib/pkgconfig}
  cd "$libraries/sources"
  fetch_sources fmtlib utf8proc expat libzip libxlsxwriter libyaml
  for package in "${header_packages[@]}"; do
    dpkg -L "$package" | sed -n 's|^/usr/||p' | tar -C /usr --no-recursion -cf - -T - |
      tar -C "$libraries" -xf -
  done
  if [[ $1 == windows ]]; then
    zlib=-DZLIB_LIBRARY=/usr/x86_64-w64-mingw32/lib/libz.a
    fetch_sources cpp-httplib
    cp cpp-httplib/httplib.h ../include
    describe_library cpp-httplib -lws2_32
  else
    fetch_sources zlib
    (cd zlib && emconfigure ./configure --static --prefix="$libraries" && make -j "$jobs" install) 2>&1
  fi
  build_library fmtlib -DFMT_TEST=OFF -DFMT_DOC=OFF
  build_library utf8proc
  sed -i 's/ -DUTF8PROC_EXPORTS//' ../lib/pkgconfig/libutf8proc.pc
  # Debian's patches need this to have a value, which only Autotools gives it.
  sed -i 's/^#cmakedefine XML_DTD$/& 1/' expat/expat/expat_config.h.cmake
  build_library expat/expat -DEXPAT_{SHARED_LIBS,BUILD_TOOLS,BUILD_EXAMPLES,BUILD_TESTS,BUILD_DOCS}=OFF
  build_library libzip "$zlib" -DBUILD_{TOOLS,REGRESS,EXAMPLES,DOC}=OFF \
    -DENABLE_{BZIP2,LZMA,ZSTD,WINDOWS_CRYPTO,COMMONCRYPTO,GNUTLS,MBEDTLS,OPENSSL}=OFF
  build_library libxlsxwriter "$zlib" -DUSE_NO_MD5=ON
  build_library libyaml -DBUILD_TESTING=OFF
  describe_library yaml-0.1 -lyaml
  cd ..
  rm -r sources
  touch complete
}

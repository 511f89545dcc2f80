# Writes OUTPUT, a C file that holds the files which LIST_FILE names.
cmake_minimum_required(VERSION 3.25)

file(READ ${LIST_FILE} paths)
string(STRIP "${paths}" paths)
file(WRITE ${OUTPUT} "#include \"service/dashboard/files.h\"\n\nconst DashboardFile dashboard_files[] = {\n")
foreach(path IN LISTS paths)
  cmake_path(GET path FILENAME name)
  file(SIZE ${path} size)
  file(READ ${path} digits HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" escaped "${digits}")
  file(APPEND ${OUTPUT} "    {\"${name}\", \"${escaped}\", ${size}},\n")
endforeach()
file(APPEND ${OUTPUT} "    {0},\n};\n")

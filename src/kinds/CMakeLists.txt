# A kind reads nothing but its library's FileSource.
granary_layer(kinds USES formats cook FORBIDS
  "#include.*(base/(disk|files|folder_source|watcher|os/)|formats/archive/|cook/(cook|writer|watch|why|graph/|store/)|filesystem|fstream|cstdio)|std::filesystem")

# NAME/kind.cpp defines add_NAME_kinds. The list of them is written here, so a new kind is one new folder.
granary_write_list(kinds KIND */kind.cpp)

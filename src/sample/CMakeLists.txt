granary_layer(sample USES formats)
# A test of the Windows build tells by the names of objects that no other file calls std::filesystem.
set_source_files_properties(temporary_client.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

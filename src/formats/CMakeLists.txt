find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
find_package(nlohmann_json REQUIRED)
granary_import(zstd zstd.h zstd)
granary_import(meshoptimizer meshoptimizer.h meshoptimizer)
granary_layer(formats USES asset runtime LINKS PNG::PNG JPEG::JPEG zstd meshoptimizer deflate
  nlohmann_json::nlohmann_json)

find_package(tomlplusplus REQUIRED)
granary_layer(content USES formats LINKS tomlplusplus::tomlplusplus)

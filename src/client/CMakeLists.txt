find_package(tomlplusplus REQUIRED)
granary_layer(client USES formats LINKS tomlplusplus::tomlplusplus)

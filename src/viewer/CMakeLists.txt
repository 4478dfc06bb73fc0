granary_layer(viewer USES render content)

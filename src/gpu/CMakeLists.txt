granary_layer(gpu USES base)

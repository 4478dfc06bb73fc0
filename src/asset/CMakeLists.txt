granary_layer(asset USES base)

granary_layer(cook USES base)

granary_layer(recipes USES content cook)

granary_layer(platforms USES recipes)

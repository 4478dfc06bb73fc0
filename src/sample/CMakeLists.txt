granary_layer(sample USES formats)

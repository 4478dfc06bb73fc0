granary_layer(content USES formats)

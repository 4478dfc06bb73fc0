granary_layer(content USES client)

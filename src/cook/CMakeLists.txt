granary_import(sqlite sqlite3.h sqlite3)
granary_import(curl curl/curl.h curl)
granary_layer(cook USES base LINKS sqlite curl)

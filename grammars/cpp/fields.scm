(field_initializer . (field_identifier) @write)

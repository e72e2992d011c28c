(field_initializer . (field_identifier) @initializer)

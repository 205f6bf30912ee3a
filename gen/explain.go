package gen

func explain([]*folder) string { return "" }

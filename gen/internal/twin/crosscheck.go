package twin

func (f *file) crossCheck(*signature, string) {}
func (f *file) kernelCheck(*Function)         {}

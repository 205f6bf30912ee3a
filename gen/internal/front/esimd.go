package front

type kernelState struct{}

func (l *lowerer) needKernel() {
	if l.Func.Kernel == nil {
		l.refuse("only a work-item kernel can do this: make esimd.Item the marked function's first parameter")
	}
}

func simdIntrinsic(string) intrinsic    { return nil }
func esimdIntrinsic(string) intrinsic   { return nil }
func privmemIntrinsic(string) intrinsic { return nil }

package bc

func (task) bc6h(run) { panic("bc: no BC6H kernel") }

func (task) bc7(run) { panic("bc: no BC7 kernel") }

package substrait

import (
	"errors"
	"fmt"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// ErrUnsupported reports a plan that is valid on one side, and that the other cannot express.
var ErrUnsupported = errors.New("cannot be exchanged as Substrait")

// failure ends a translation from any depth. Marshal and Unmarshal turn it into their error.
type failure struct{ error }

func refuse(format string, args ...any) {
	panic(failure{fmt.Errorf("%s %w", fmt.Sprintf(format, args...), ErrUnsupported)})
}

func malformed(format string, args ...any) {
	panic(failure{fmt.Errorf("malformed Substrait plan: "+format, args...)})
}

// must ends the translation if a step has failed.
func must[T any](result T, err error) T {
	if err != nil {
		panic(failure{err})
	}
	return result
}

// catch is deferred by a translation.
func catch(err *error) {
	switch value := recover().(type) {
	case nil:
	case failure:
		*err = value.error
	default:
		*err = fmt.Errorf("internal error in the Substrait translation: %v", value)
	}
}

// variantOf names the field of a message's oneof that is set, as in "extension leaf".
func variantOf(m proto.Message, oneof protoreflect.Name) string {
	message := m.ProtoReflect()
	field := message.WhichOneof(message.Descriptor().Oneofs().ByName(oneof))
	if field == nil {
		malformed("a %s is missing, or of a kind that is unknown", message.Descriptor().Name())
	}
	return strings.ReplaceAll(string(field.Name()), "_", " ")
}

func mapped[A, B any](list []A, f func(A) B) []B {
	out := make([]B, len(list))
	for i, element := range list {
		out[i] = f(element)
	}
	return out
}

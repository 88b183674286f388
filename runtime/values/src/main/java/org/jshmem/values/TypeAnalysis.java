package org.jshmem.values;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jshmem.values.CollectionCodecs.CollectionCodec;
import org.jshmem.values.CollectionCodecs.MapCodec;
import org.jshmem.values.RecordCodecGenerator.RecordField;
import org.jshmem.values.ScalarCodecs.EnumCodec;

/** Walks a type once, by reflection, to check it and to derive its codec and its description. */
final class TypeAnalysis {
    private static final String RULE =
            "A value is a primitive's box, a String, an ExactSum, BigInteger, BigDecimal, UUID, Instant, Duration,"
                    + " LocalDate or LocalDateTime, an enum, an array, a record, or a sealed"
                    + " interface of records and enums. Within one there may also be primitives, and a List, Set or Map of"
                    + " named types.";

    /** What is known of one type. Its expression is as in a {@link TypeDescription}. */
    private record Derived(Class<?> erasure, String expression, Codec codec) {}

    private final Class<?> root;
    private final boolean constructs;
    private final Map<Class<?>, Derived> named = new HashMap<>();
    private final List<String> definitions = new ArrayList<>();
    private final List<RecordField> rootFields = new ArrayList<>();
    private final Derived result;

    /** Unless it {@code constructs}, the codec reads every record as null, and runs none of the program's code. */
    TypeAnalysis(Class<?> root, boolean constructs) {
        this.root = root;
        this.constructs = constructs;
        this.result = derive(root, "");
    }

    Codec codec() {
        return result.codec();
    }

    /** The root's components, if it is a record. */
    List<RecordField> rootFields() {
        return rootFields;
    }

    TypeDescription description() {
        return TypeDescription.of(result.expression(), definitions);
    }

    /** {@code place} names the component or member that has this type, and is empty at the root. */
    private Derived derive(Type type, String place) {
        return switch (type) {
            case Class<?> plain -> plain(plain, place);
            case GenericArrayType array -> arrayOf(derive(array.getGenericComponentType(), place));
            case ParameterizedType generic -> collection(generic, place);
            default -> throw refusal(type, place, "a wildcard or a type variable");
        };
    }

    private Derived plain(Class<?> type, String place) {
        Codec scalar = ScalarCodecs.BY_CLASS.get(type);
        if (scalar == null && !type.isRecord()) {
            scalar = type.getName().equals(ExactSumCodec.CLASS_NAME)
                    ? ExactSumCodec.of(type)
                    : JdkValueCodecs.BY_CLASS.get(type);
        }
        if (scalar != null) {
            return new Derived(type, type.getSimpleName(), scalar);
        }
        if (type.isArray()) {
            Codec primitives = ArrayCodecs.BY_PRIMITIVE.get(type.componentType());
            return primitives == null
                    ? arrayOf(derive(type.componentType(), place))
                    : new Derived(type, type.getSimpleName(), primitives);
        }
        if (type.isPrimitive()) {
            throw refusal(type, place, "a primitive, whose box is needed here");
        }
        if (type == List.class || type == Set.class || type == Map.class) {
            throw refusal(type, place, "a collection with no element type, which a record's component can declare");
        }
        if (!type.isEnum() && !type.isRecord() && !(type.isInterface() && type.isSealed())) {
            throw refusal(type, place, type.isInterface() ? "an interface that is not sealed" : "an ordinary class");
        }
        if (type.getTypeParameters().length > 0) {
            throw refusal(type, place, "generic" + genericComponents(type));
        }
        Derived known = named.get(type);
        return known == null ? define(type) : known;
    }

    private static String genericComponents(Class<?> type) {
        return Stream.of(type.isRecord() ? type.getRecordComponents() : new RecordComponent[0])
                .filter(component -> !(component.getGenericType() instanceof Class))
                .map(component -> ", with " + component.getGenericType().getTypeName() + " " + component.getName())
                .collect(Collectors.joining());
    }

    private static Derived arrayOf(Derived element) {
        return new Derived(
                element.erasure().arrayType(),
                element.expression() + "[]",
                ArrayCodecs.ofObjects(element.erasure(), element.codec()));
    }

    private Derived collection(ParameterizedType type, String place) {
        Class<?> raw = (Class<?>) type.getRawType();
        if (raw != List.class && raw != Set.class && raw != Map.class) {
            throw refusal(type, place, "generic, and not declared as a List, Set or Map");
        }
        Derived first = derive(type.getActualTypeArguments()[0], place);
        if (raw != Map.class) {
            String expression = raw.getSimpleName() + "<" + first.expression() + ">";
            return new Derived(raw, expression, new CollectionCodec(raw == Set.class, first.codec()));
        }
        Derived second = derive(type.getActualTypeArguments()[1], place);
        String expression = "Map<" + first.expression() + "," + second.expression() + ">";
        return new Derived(raw, expression, new MapCodec(first.codec(), second.codec()));
    }

    private Derived define(Class<?> type) {
        int number = definitions.size();
        definitions.add("");
        RecursiveCodec inner = new RecursiveCodec(type);
        named.put(type, new Derived(type, "#" + number, inner));
        StringJoiner parts = new StringJoiner(", ", "(", ")");
        Codec codec = type.isEnum()
                ? enumCodec(type, parts)
                : type.isRecord() ? recordCodec(type, parts) : sealed(type, parts);
        definitions.set(number, (type.isEnum() ? "enum" : type.isRecord() ? "record" : "sealed") + parts);
        inner.resolve(codec);
        Derived derived = new Derived(type, "#" + number, codec);
        named.put(type, derived);
        return derived;
    }

    private static Codec enumCodec(Class<?> type, StringJoiner parts) {
        List<?> constants = List.of(Objects.requireNonNull(type.getEnumConstants()));
        constants.forEach(constant -> parts.add(((Enum<?>) constant).name()));
        return new EnumCodec(type, constants);
    }

    private Codec sealed(Class<?> type, StringJoiner parts) {
        List<Class<?>> members = List.of(type.getPermittedSubclasses());
        List<Codec> codecs = new ArrayList<>();
        for (Class<?> member : members) {
            Derived derived = derive(member, "a member of " + type.getSimpleName());
            parts.add(member.getSimpleName() + ": " + derived.expression());
            codecs.add(derived.codec());
        }
        return new SealedCodec(type, members, List.copyOf(codecs));
    }

    private Codec recordCodec(Class<?> type, StringJoiner parts) {
        try {
            MethodHandles.Lookup lookup = lookupIn(type);
            List<RecordField> fields = type == root ? rootFields : new ArrayList<>();
            MethodType signature = MethodType.methodType(void.class);
            for (RecordComponent component : type.getRecordComponents()) {
                String place = "the component " + type.getSimpleName() + "." + component.getName();
                Derived derived = component.getType().isPrimitive() ? null : derive(component.getGenericType(), place);
                parts.add(component.getName() + ": " + (derived == null ? component.getType() : derived.expression()));
                fields.add(new RecordField(
                        lookup.unreflect(component.getAccessor()), derived == null ? null : derived.codec()));
                signature = signature.appendParameterTypes(component.getType());
            }
            MethodHandle constructor = lookup.findConstructor(type, signature);
            return RecordCodecGenerator.generate(
                    fields, constructs ? constructor : MethodHandles.empty(constructor.type()));
        } catch (IllegalAccessException e) {
            throw new IllegalArgumentException(
                    "cannot reach the record " + type.getName()
                            + ": its package must be open to org.jshmem. Add 'opens "
                            + type.getPackageName() + " to org.jshmem;' to the module-info.java of "
                            + type.getModule() + ".",
                    e);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot derive the encoding of " + type.getName(), e);
        }
    }

    private static MethodHandles.Lookup lookupIn(Class<?> type) throws IllegalAccessException {
        Module own = TypeAnalysis.class.getModule();
        own.addReads(type.getModule());
        if (!type.getModule().isOpen(type.getPackageName(), own)) {
            ServiceLoader.load(PackageOpener.class, own.getClassLoader()).forEach(opener -> opener.open(type, own));
        }
        return MethodHandles.privateLookupIn(type, MethodHandles.lookup());
    }

    private IllegalArgumentException refusal(Type type, String place, String reason) {
        String culprit = place.isEmpty() ? type.getTypeName() : place + " has " + type.getTypeName() + ", which";
        return new IllegalArgumentException(
                root.getTypeName() + " is not a value type: " + culprit + " is " + reason + ".\n" + RULE);
    }
}

package org.jshmem.values;

import static java.lang.constant.ConstantDescs.BSM_CLASS_DATA_AT;
import static java.lang.constant.ConstantDescs.CD_List;
import static java.lang.constant.ConstantDescs.CD_MethodHandle;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.DEFAULT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.mca.jvm.HiddenClasses;
import org.jspecify.annotations.Nullable;

/**
 * Makes a hidden class that is one record's codec. Its constants are handles to the record's accessors and constructor,
 * so it reaches private records, and its code is what one would write by hand:
 *
 * <pre>
 * void write(Object v, ValueWriter out) { out.putLong(v.vertex()); out.putNullable(NAME_CODEC, v.name()); }
 * Object read(ValueReader in) { return new Visit(in.getLong(), in.getNullable(NAME_CODEC)); }
 * </pre>
 */
final class RecordCodecGenerator {
    /** A record's component. A primitive has no codec. */
    record RecordField(MethodHandle accessor, @Nullable Codec codec) {}

    private static final ClassDesc CODEC = describe(Codec.class);
    private static final ClassDesc BASE = describe(RecordCodec.class);
    private static final ClassDesc WRITER = describe(ValueWriter.class);
    private static final ClassDesc READER = describe(ValueReader.class);

    private final List<Object> constants = new ArrayList<>();
    private final List<RecordField> fields;
    private final MethodHandle constructor;

    private RecordCodecGenerator(List<RecordField> fields, MethodHandle constructor) {
        this.fields = fields;
        this.constructor = constructor;
    }

    static Codec generate(List<RecordField> fields, MethodHandle constructor) throws ReflectiveOperationException {
        RecordCodecGenerator generator = new RecordCodecGenerator(fields, constructor);
        MethodTypeDesc init = MethodTypeDesc.of(CD_void, CD_List, CD_MethodHandle);
        byte[] code = ClassFile.of()
                .build(
                        ClassDesc.of(Codec.class.getPackageName(), "GeneratedRecordCodec"),
                        type -> type.withSuperclass(BASE)
                                .withMethodBody(
                                        INIT_NAME,
                                        init,
                                        0,
                                        body -> body.aload(0)
                                                .aload(1)
                                                .aload(2)
                                                .invokespecial(BASE, INIT_NAME, init)
                                                .return_())
                                .withMethodBody(
                                        "write",
                                        MethodTypeDesc.of(CD_void, CD_Object, WRITER),
                                        ClassFile.ACC_PUBLIC,
                                        generator::write)
                                .withMethodBody(
                                        "read",
                                        MethodTypeDesc.of(CD_Object, READER),
                                        ClassFile.ACC_PUBLIC,
                                        generator::read));
        Class<?> codec = HiddenClasses.define(MethodHandles.lookup(), code, List.copyOf(generator.constants));
        return (Codec) HiddenClasses.newInstance(MethodHandles.lookup(), codec, fields, constructor);
    }

    /** What the generated write does for one or more fields, as a handle of type (Object, ValueWriter)void. */
    static MethodHandle writeHandle(List<RecordField> fields) throws ReflectiveOperationException {
        if (fields.size() > 1) {
            int half = fields.size() / 2;
            return MethodHandles.foldArguments(
                    writeHandle(fields.subList(half, fields.size())), writeHandle(fields.subList(0, half)));
        }
        RecordField field = fields.getFirst();
        MethodHandle accessor = field.accessor().asType(field.accessor().type().erase());
        Class<?> type = accessor.type().returnType();
        MethodHandle put = field.codec() == null
                ? writerMethod("put" + capitalised(type), type)
                : MethodHandles.insertArguments(writerMethod("putNullable", Codec.class, type), 1, field.codec());
        return MethodHandles.permuteArguments(
                MethodHandles.filterArguments(put, 1, accessor),
                MethodType.methodType(void.class, Object.class, ValueWriter.class),
                1,
                0);
    }

    private static MethodHandle writerMethod(String name, Class<?>... parameters) throws ReflectiveOperationException {
        return MethodHandles.lookup()
                .findVirtual(ValueWriter.class, name, MethodType.methodType(void.class, parameters));
    }

    private void write(CodeBuilder code) {
        if (fields.isEmpty()) {
            code.aload(2).iconst_0().invokevirtual(WRITER, "putBoolean", MethodTypeDesc.of(CD_void, CD_boolean));
        }
        for (RecordField field : fields) {
            Class<?> type = field.accessor().type().returnType();
            code.aload(2);
            if (field.codec() != null) {
                load(code, CODEC, field.codec());
            }
            loadErased(code, field.accessor());
            code.aload(1);
            invokeErased(code, field.accessor());
            if (field.codec() != null) {
                code.invokevirtual(WRITER, "putNullable", MethodTypeDesc.of(CD_void, CODEC, CD_Object));
            } else {
                code.invokevirtual(WRITER, "put" + capitalised(type), MethodTypeDesc.of(CD_void, describe(type)));
            }
        }
        code.return_();
    }

    private void read(CodeBuilder code) {
        if (fields.isEmpty()) {
            code.aload(1)
                    .invokevirtual(READER, "getBoolean", MethodTypeDesc.of(CD_boolean))
                    .pop();
        }
        loadErased(code, constructor);
        for (RecordField field : fields) {
            Class<?> type = field.accessor().type().returnType();
            code.aload(1);
            if (field.codec() != null) {
                load(code, CODEC, field.codec());
                code.invokevirtual(READER, "getNullable", MethodTypeDesc.of(CD_Object, CODEC));
            } else {
                code.invokevirtual(READER, "get" + capitalised(type), MethodTypeDesc.of(describe(type)));
            }
        }
        invokeErased(code, constructor);
        code.areturn();
    }

    /** Erased, since this package's class loader may not see the program's classes. */
    private void loadErased(CodeBuilder code, MethodHandle handle) {
        load(code, CD_MethodHandle, handle.asType(handle.type().erase()));
    }

    private static void invokeErased(CodeBuilder code, MethodHandle handle) {
        code.invokevirtual(
                CD_MethodHandle,
                "invokeExact",
                handle.type().erase().describeConstable().orElseThrow());
    }

    private void load(CodeBuilder code, ClassDesc type, Object constant) {
        code.ldc(DynamicConstantDesc.ofNamed(BSM_CLASS_DATA_AT, DEFAULT_NAME, type, constants.size()));
        constants.add(constant);
    }

    private static ClassDesc describe(Class<?> type) {
        return ClassDesc.ofDescriptor(type.descriptorString());
    }

    private static String capitalised(Class<?> primitive) {
        String name = primitive.getName();
        return Character.toUpperCase(name.charAt(0)) + name.substring(1);
    }
}

package io.asterism.spark.executor;

import io.asterism.exec.contract.Misuse;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;

/**
 * Carries models and partial results as bytes, because Spark cannot load a bundle's classes. Both
 * methods run on a function's thread, whose context class loader can.
 */
final class UserObjects {
  private UserObjects() {}

  static byte[] write(Serializable object) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(object);
    } catch (NotSerializableException e) {
      throw new Misuse(
          "a model or a partial result holds a %s, which must be Serializable to reach another process"
              .formatted(e.getMessage()));
    } catch (IOException e) {
      throw new Misuse("a model or a partial result cannot be serialized: " + e);
    }
    return bytes.toByteArray();
  }

  static Serializable read(byte[] bytes) {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes)) {
          @Override
          protected Class<?> resolveClass(ObjectStreamClass type)
              throws IOException, ClassNotFoundException {
            try {
              ClassLoader loader = Thread.currentThread().getContextClassLoader();
              return Class.forName(type.getName(), false, loader);
            } catch (ClassNotFoundException e) {
              return super.resolveClass(type); // It knows the primitive types.
            }
          }
        }) {
      return (Serializable) in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new Misuse("a model or a partial result cannot be deserialized: " + e);
    }
  }
}

package io.asterism.duckdb.capi;

/** The positional arguments of one use of a function, within the callback that binds it. */
record BindArguments(long handle) {
  /** Returns the object that the function was registered with. */
  <T> T function(Class<T> type) {
    return Callbacks.held(
        type, (result, failure) -> CApi.function_bind_get_user_data(handle, result, failure));
  }

  int count() {
    try (Frame frame = Frame.open()) {
      frame.check(
          CApi.function_bind_get_arg_count(
              handle, frame.result(0), frame.result(1), 0, 0, frame.failure()));
      return (int) (frame.read(0) + frame.read(1));
    }
  }

  CollatedType type(int index) {
    try (Frame frame = Frame.open()) {
      return CollatedType.of(
          frame.own(
              (result, failure) -> CApi.function_bind_get_arg_type(handle, index, result, failure),
              CApi::logical_type_destroy));
    }
  }

  /**
   * Returns a value that lasts as long as the frame. It throws unless the argument is a constant.
   */
  long value(int index, Frame frame) {
    return frame.own(
        (result, failure) -> CApi.function_bind_get_arg_value(handle, index, result, failure),
        CApi::value_destroy);
  }

  /** Returns a constant as text. */
  String text(int index) {
    try (Frame frame = Frame.open()) {
      return String.valueOf(Factory.text(value(index, frame)));
    }
  }
}

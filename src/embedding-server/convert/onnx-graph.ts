import protobuf from 'protobufjs';

/** The fields of onnx.proto that are written here. */
const SCHEMA = `syntax = "proto2";
message Model { optional int64 irVersion = 1; optional Graph graph = 7; repeated OperatorSet operatorSets = 8; }
message OperatorSet { optional string domain = 1; optional int64 version = 2; }
message Graph { repeated Node nodes = 1; optional string name = 2; repeated Tensor constants = 5;
  repeated Port inputs = 11; repeated Port outputs = 12; }
message Node { repeated string inputs = 1; repeated string outputs = 2; optional string operator = 4;
  repeated Attribute attributes = 5; optional string domain = 7; }
message Attribute { optional string name = 1; optional float f = 2; optional int64 i = 3; optional int32 type = 20; }
message Tensor { repeated int64 shape = 1; optional int32 type = 2; optional string name = 8; optional bytes data = 9; }
message Port { optional string name = 1; optional Type type = 2; }
message Type { optional TensorType tensor = 1; }
message TensorType { optional int32 element = 1; }`;

export const ELEMENT_TYPES = { Float32Array: 1, Int8Array: 3, Int32Array: 6, BigInt64Array: 7 } as const;
const [FLOAT_ATTRIBUTE, INT_ATTRIBUTE] = [1, 2];
/** ONNX Runtime's own fused operators. */
const FUSED = 'com.microsoft';

/** The name of a tensor in the graph. */
export type Value = string;
type Attributes = Record<string, number>;

/** Builds an ONNX model, one operator at a time. */
export class OnnxGraph {
  private readonly nodes: object[] = [];
  private readonly constants: object[] = [];
  private readonly inputs: object[] = [];

  input(name: string): Value {
    this.inputs.push({ name, type: { tensor: { element: ELEMENT_TYPES.BigInt64Array } } });
    return name;
  }

  constant(values: Float32Array | Int8Array | BigInt64Array, shape: number[] = [values.length]): Value {
    const name = `c${this.constants.length}`;
    const type = ELEMENT_TYPES[values[Symbol.toStringTag]];
    this.constants.push({ name, shape, type, data: Buffer.from(values.buffer, values.byteOffset, values.byteLength) });
    return name;
  }

  integers(...values: number[]): Value {
    return this.constant(BigInt64Array.from(values, BigInt));
  }

  op(operator: string, inputs: Value[], attributes: Attributes = {}, domain = ''): Value {
    const output = `v${this.nodes.length}`;
    const typed = Object.entries(attributes).map(([name, value]) =>
      Number.isInteger(value) ? { name, type: INT_ATTRIBUTE, i: value } : { name, type: FLOAT_ATTRIBUTE, f: value },
    );
    this.nodes.push({ operator, domain, inputs, outputs: [output], attributes: typed });
    return output;
  }

  fused(operator: string, inputs: Value[], attributes: Attributes = {}): Value {
    return this.op(operator, inputs, attributes, FUSED);
  }

  serialize(outputName: string, output: Value): Uint8Array {
    const nodes = [...this.nodes, { operator: 'Identity', inputs: [output], outputs: [outputName] }];
    const outputs = [{ name: outputName, type: { tensor: { element: ELEMENT_TYPES.Float32Array } } }];
    const graph = { name: 'encoder', nodes, constants: this.constants, inputs: this.inputs, outputs };
    const operatorSets = [
      { domain: '', version: 18 },
      { domain: FUSED, version: 1 },
    ];
    return protobuf.parse(SCHEMA).root.lookupType('Model').encode({ irVersion: 8, graph, operatorSets }).finish();
  }
}

belief network "Order"
node A { name: "First"; type: discrete[2] = { "a0", "a1" }; position: (10, 20); }
node B { type : discrete [ 3 ] = { "b0", "b1", "b2" }; }
node C { type: discrete[2] = { "c0", "c1" }; }
probability ( A ) { 0.2, 0.8; }
probability ( B ) { 0.1, 0.3, 0.6; }
probability ( C | A, B ) {
  (1, 2) : 0.95, 0.05;
  (0, 0) : 0.1, 0.9;
  default : 0.5, 0.5;
  (0, 1) : 0.2, 0.8;
  (1, 1) : 0.7, 0.3;
  (0, 2) : 0.3, 0.7;
}

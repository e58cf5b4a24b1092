// Cents or a currency code are required: "$100" is play money, and "$1" a replacement pattern.
const PRICE =
  /[$€£] ?\d{1,4}[.,]\d\d(?!\d)|(?<![\d.,])\d{1,4}(?:[.,]\d\d ?€|(?:[.,]\d\d)? ?(?:USD|EUR|GBP)\b)/;

export interface Price {
  text: string;
  offset: number;
}

export const findPrice = (text: string): string | undefined =>
  text.length < 4 ? undefined : PRICE.exec(text)?.[0];
